<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tooltrial" tests="6" failures="4" errors="0">
  <testsuite name="desk" tests="5" failures="3" errors="0" skipped="0">
    <properties>
      <property name="answer" value="This change is worse than the baseline: 1 case broke (now). Mend or undo the edit. The pass rate is 40.0%, below its floor of 70.0%. (The mock is no real model.)"></property>
      <property name="edit.1" value="The definition of get_weather changed"></property>
      <property name="finding.1" value="get_weather was not called · 1 case, 5 trials, new since the baseline"></property>
      <property name="verdict" value="mock, 2 tools: pass is 40.0%, below the floor of 70.0%; mock against the baseline: regression. Pass rate 60.0% → 40.0%, -20.0 [-60.7, +20.7] points (1 case broke beyond doubt).; the definition of get_weather changed, and these cases got worse: now"></property>
    </properties>
    <testcase name="forecast" classname="desk" file="desk.yaml" time="0.002">
      <failure message="get_weather({&#34;city&#34;:&#34;Paris&#34;}) was not called" type="missing_call">FAIL desk/forecast · mock · 2 tools · 5 of 5 repeats · desk.yaml:5&#xA;  prompt  Give me the forecast report for Paris.&#xA;  want    get_weather({&#34;city&#34;:&#34;Paris&#34;})&#xA;  said    None of my tools fits that, so I have not called one.&#xA;  got     no call&#xA;  fault   missing_call: get_weather({&#34;city&#34;:&#34;Paris&#34;}) was not called&#xA;  rerun   tooltrial run desk.yaml --case forecast --model mock --repeat 5&#xA;</failure>
    </testcase>
    <testcase name="city" classname="desk" file="desk.yaml" time="0.004">
      <failure message="get_weather({&#34;city&#34;:&#34;Bergen&#34;}) was not called" type="missing_call">FAIL desk/city · mock · 2 tools · 5 of 5 repeats · desk.yaml:6&#xA;  prompt  Current forecast in Oslo?&#xA;  want    get_weather({&#34;city&#34;:&#34;Bergen&#34;})&#xA;  said    None of my tools fits that, so I have not called one.&#xA;  got     no call&#xA;  fault   missing_call: get_weather({&#34;city&#34;:&#34;Bergen&#34;}) was not called&#xA;  rerun   tooltrial run desk.yaml --case city --model mock --repeat 5&#xA;</failure>
    </testcase>
    <testcase name="now" classname="desk" file="desk.yaml" time="0.001">
      <failure message="get_weather(…) was not called" type="missing_call">FAIL desk/now · mock · 2 tools · 5 of 5 repeats · desk.yaml:7&#xA;  prompt  Current forecast in Rome?&#xA;  want    get_weather(…)&#xA;  said    None of my tools fits that, so I have not called one.&#xA;  got     no call&#xA;  fault   missing_call: get_weather(…) was not called&#xA;  rerun   tooltrial run desk.yaml --case now --model mock --repeat 5&#xA;</failure>
    </testcase>
    <testcase name="news" classname="desk" file="desk.yaml" time="0.004"></testcase>
    <testcase name="thanks" classname="desk" file="desk.yaml" time="0.001"></testcase>
  </testsuite>
  <testsuite name="tooltrial gates" tests="1" failures="1" errors="0" skipped="0">
    <testcase name="verdict" classname="tooltrial gates" time="0">
      <failure message="mock, 2 tools: pass is 40.0%, below the floor of 70.0%" type="fail">mock, 2 tools: pass is 40.0%, below the floor of 70.0%&#xA;mock against the baseline: regression. Pass rate 60.0% → 40.0%, -20.0 [-60.7, +20.7] points (1 case broke beyond doubt).&#xA;the definition of get_weather changed, and these cases got worse: now</failure>
    </testcase>
  </testsuite>
</testsuites>
