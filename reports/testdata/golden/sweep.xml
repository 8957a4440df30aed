<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tooltrial" tests="20" failures="10" errors="0">
  <testsuite name="desk" tests="20" failures="10" errors="0" skipped="0">
    <properties>
      <property name="answer" value="Keep base: no design is shown to pass more often. This is at 6 tools. (The mock is no real model.)"></property>
      <property name="finding.1" value="get_weather was not called · 1 case, 2 trials, at every count, under base"></property>
      <property name="finding.2" value="get_weather was given a wrong /city · 1 case, 2 trials, at every count, under base"></property>
      <property name="finding.3" value="get_weather was not called · 1 case, 2 trials, at every count, under vague"></property>
      <property name="verdict" value="10 of 20 trials passed; no pass mark was set, so this is only a measurement"></property>
    </properties>
    <testcase name="forecast [mock, 2 tools]" classname="desk" file="desk.yaml" time="0.001">
      <failure message="get_weather({&#34;city&#34;:&#34;Paris&#34;}) was not called" type="missing_call">FAIL desk/forecast · mock · 2 tools · desk.yaml:5&#xA;  prompt  Give me the forecast report for Paris.&#xA;  want    get_weather({&#34;city&#34;:&#34;Paris&#34;})&#xA;  said    None of my tools fits that, so I have not called one.&#xA;  got     no call&#xA;  fault   missing_call: get_weather({&#34;city&#34;:&#34;Paris&#34;}) was not called&#xA;  rerun   tooltrial sweep desk.yaml --case forecast --model mock --only base --counts 2&#xA;</failure>
    </testcase>
    <testcase name="forecast [mock, 6 tools]" classname="desk" file="desk.yaml" time="0.002">
      <failure message="get_weather({&#34;city&#34;:&#34;Paris&#34;}) was not called" type="missing_call">FAIL desk/forecast · mock · 6 tools · desk.yaml:5&#xA;  prompt  Give me the forecast report for Paris.&#xA;  want    get_weather({&#34;city&#34;:&#34;Paris&#34;})&#xA;  said    None of my tools fits that, so I have not called one.&#xA;  got     no call&#xA;  fault   missing_call: get_weather({&#34;city&#34;:&#34;Paris&#34;}) was not called&#xA;  rerun   tooltrial sweep desk.yaml --case forecast --model mock --only base --counts 6&#xA;</failure>
    </testcase>
    <testcase name="forecast [mock / vague, 2 tools]" classname="desk" file="desk.yaml" time="0.002">
      <failure message="get_weather({&#34;city&#34;:&#34;Paris&#34;}) was not called" type="missing_call">FAIL desk/forecast · mock / vague · 2 tools · desk.yaml:5&#xA;  prompt  Give me the forecast report for Paris.&#xA;  want    get_weather({&#34;city&#34;:&#34;Paris&#34;})&#xA;  said    None of my tools fits that, so I have not called one.&#xA;  got     no call&#xA;  fault   missing_call: get_weather({&#34;city&#34;:&#34;Paris&#34;}) was not called&#xA;  rerun   tooltrial sweep desk.yaml --case forecast --model mock --only vague --counts 2 --variant vague=vague.json&#xA;</failure>
    </testcase>
    <testcase name="forecast [mock / vague, 6 tools]" classname="desk" file="desk.yaml" time="0.001">
      <failure message="get_weather({&#34;city&#34;:&#34;Paris&#34;}) was not called" type="missing_call">FAIL desk/forecast · mock / vague · 6 tools · desk.yaml:5&#xA;  prompt  Give me the forecast report for Paris.&#xA;  want    get_weather({&#34;city&#34;:&#34;Paris&#34;})&#xA;  said    None of my tools fits that, so I have not called one.&#xA;  got     no call&#xA;  fault   missing_call: get_weather({&#34;city&#34;:&#34;Paris&#34;}) was not called&#xA;  rerun   tooltrial sweep desk.yaml --case forecast --model mock --only vague --counts 6 --variant vague=vague.json&#xA;</failure>
    </testcase>
    <testcase name="city [mock, 2 tools]" classname="desk" file="desk.yaml" time="0.000">
      <failure message="get_weather /city: want &#34;Bergen&#34;, got &#34;Oslo&#34;" type="wrong_argument">FAIL desk/city · mock · 2 tools · desk.yaml:6&#xA;  prompt  Current forecast in Oslo?&#xA;  want    get_weather({&#34;city&#34;:&#34;Bergen&#34;})&#xA;  got     get_weather({&#34;city&#34;:&#34;Oslo&#34;})&#xA;  fault   wrong_argument: get_weather /city: want &#34;Bergen&#34;, got &#34;Oslo&#34;&#xA;  rerun   tooltrial sweep desk.yaml --case city --model mock --only base --counts 2&#xA;</failure>
    </testcase>
    <testcase name="city [mock, 6 tools]" classname="desk" file="desk.yaml" time="0.000">
      <failure message="get_weather /city: want &#34;Bergen&#34;, got &#34;Oslo&#34;" type="wrong_argument">FAIL desk/city · mock · 6 tools · desk.yaml:6&#xA;  prompt  Current forecast in Oslo?&#xA;  want    get_weather({&#34;city&#34;:&#34;Bergen&#34;})&#xA;  got     get_weather({&#34;city&#34;:&#34;Oslo&#34;})&#xA;  fault   wrong_argument: get_weather /city: want &#34;Bergen&#34;, got &#34;Oslo&#34;&#xA;  rerun   tooltrial sweep desk.yaml --case city --model mock --only base --counts 6&#xA;</failure>
    </testcase>
    <testcase name="city [mock / vague, 2 tools]" classname="desk" file="desk.yaml" time="0.000">
      <failure message="get_weather({&#34;city&#34;:&#34;Bergen&#34;}) was not called" type="missing_call">FAIL desk/city · mock / vague · 2 tools · desk.yaml:6&#xA;  prompt  Current forecast in Oslo?&#xA;  want    get_weather({&#34;city&#34;:&#34;Bergen&#34;})&#xA;  said    None of my tools fits that, so I have not called one.&#xA;  got     no call&#xA;  fault   missing_call: get_weather({&#34;city&#34;:&#34;Bergen&#34;}) was not called&#xA;  rerun   tooltrial sweep desk.yaml --case city --model mock --only vague --counts 2 --variant vague=vague.json&#xA;</failure>
    </testcase>
    <testcase name="city [mock / vague, 6 tools]" classname="desk" file="desk.yaml" time="0.001">
      <failure message="get_weather({&#34;city&#34;:&#34;Bergen&#34;}) was not called" type="missing_call">FAIL desk/city · mock / vague · 6 tools · desk.yaml:6&#xA;  prompt  Current forecast in Oslo?&#xA;  want    get_weather({&#34;city&#34;:&#34;Bergen&#34;})&#xA;  said    None of my tools fits that, so I have not called one.&#xA;  got     no call&#xA;  fault   missing_call: get_weather({&#34;city&#34;:&#34;Bergen&#34;}) was not called&#xA;  rerun   tooltrial sweep desk.yaml --case city --model mock --only vague --counts 6 --variant vague=vague.json&#xA;</failure>
    </testcase>
    <testcase name="now [mock, 2 tools]" classname="desk" file="desk.yaml" time="0.000"></testcase>
    <testcase name="now [mock, 6 tools]" classname="desk" file="desk.yaml" time="0.001"></testcase>
    <testcase name="now [mock / vague, 2 tools]" classname="desk" file="desk.yaml" time="0.000">
      <failure message="get_weather(…) was not called" type="missing_call">FAIL desk/now · mock / vague · 2 tools · desk.yaml:7&#xA;  prompt  Current forecast in Rome?&#xA;  want    get_weather(…)&#xA;  said    None of my tools fits that, so I have not called one.&#xA;  got     no call&#xA;  fault   missing_call: get_weather(…) was not called&#xA;  rerun   tooltrial sweep desk.yaml --case now --model mock --only vague --counts 2 --variant vague=vague.json&#xA;</failure>
    </testcase>
    <testcase name="now [mock / vague, 6 tools]" classname="desk" file="desk.yaml" time="0.000">
      <failure message="get_weather(…) was not called" type="missing_call">FAIL desk/now · mock / vague · 6 tools · desk.yaml:7&#xA;  prompt  Current forecast in Rome?&#xA;  want    get_weather(…)&#xA;  said    None of my tools fits that, so I have not called one.&#xA;  got     no call&#xA;  fault   missing_call: get_weather(…) was not called&#xA;  rerun   tooltrial sweep desk.yaml --case now --model mock --only vague --counts 6 --variant vague=vague.json&#xA;</failure>
    </testcase>
    <testcase name="news [mock, 2 tools]" classname="desk" file="desk.yaml" time="0.000"></testcase>
    <testcase name="news [mock, 6 tools]" classname="desk" file="desk.yaml" time="0.001"></testcase>
    <testcase name="news [mock / vague, 2 tools]" classname="desk" file="desk.yaml" time="0.003"></testcase>
    <testcase name="news [mock / vague, 6 tools]" classname="desk" file="desk.yaml" time="0.001"></testcase>
    <testcase name="thanks [mock, 2 tools]" classname="desk" file="desk.yaml" time="0.000"></testcase>
    <testcase name="thanks [mock, 6 tools]" classname="desk" file="desk.yaml" time="0.001"></testcase>
    <testcase name="thanks [mock / vague, 2 tools]" classname="desk" file="desk.yaml" time="0.000"></testcase>
    <testcase name="thanks [mock / vague, 6 tools]" classname="desk" file="desk.yaml" time="0.001"></testcase>
  </testsuite>
</testsuites>
