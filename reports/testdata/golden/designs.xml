<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tooltrial" tests="72" failures="16" errors="0">
  <testsuite name="shop" tests="72" failures="16" errors="0" skipped="24">
    <properties>
      <property name="answer" value="base has no answer to compare with. Of the others, bm25:2 passed most often (75.0%). This is at 2000 tools."></property>
      <property name="finding.1" value="refund was called in place of cancel · 9 cases, at 100 tools, under base"></property>
      <property name="finding.2" value="cancel was missed by the search · 2 cases, at 2000 tools, under bm25:2"></property>
      <property name="finding.3" value="refund was called in place of cancel · 1 case, at 2000 tools, under bm25:2"></property>
      <property name="verdict" value="32 of 48 trials passed; no pass mark was set, so this is only a measurement; not judged: 24 trials that the server refused for their size"></property>
    </properties>
    <testcase name="0 [made-up, 100 tools]" classname="shop" time="0.100"></testcase>
    <testcase name="0 [made-up, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="0 [made-up / merged, 100 tools]" classname="shop" time="0.080"></testcase>
    <testcase name="0 [made-up / merged, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="0 [made-up / bm25:2, 100 tools]" classname="shop" time="0.020">
      <failure message="not found" type="not_retrieved">FAIL shop/0 · made-up / bm25:2 · 100 tools, 2 shown&#xA;  prompt  Cancel order 0.&#xA;  want    cancel(…)&#xA;  search  &#34;stop an order&#34; found refund, track&#xA;  got     refund({})&#xA;  missed  cancel, at rank 3&#xA;  fault   not_retrieved: not found&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 0 --model made-up --only bm25:2 --counts 100 --retrieve bm25:2&#xA;</failure>
    </testcase>
    <testcase name="0 [made-up / bm25:2, 2000 tools]" classname="shop" time="0.020">
      <failure message="not found" type="not_retrieved">FAIL shop/0 · made-up / bm25:2 · 2000 tools, 2 shown&#xA;  prompt  Cancel order 0.&#xA;  want    cancel(…)&#xA;  search  &#34;stop an order&#34; found refund, track&#xA;  got     refund({})&#xA;  missed  cancel, at rank 3&#xA;  fault   not_retrieved: not found&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 0 --model made-up --only bm25:2 --counts 2000 --retrieve bm25:2&#xA;</failure>
    </testcase>
    <testcase name="1 [made-up, 100 tools]" classname="shop" time="0.100"></testcase>
    <testcase name="1 [made-up, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="1 [made-up / merged, 100 tools]" classname="shop" time="0.080"></testcase>
    <testcase name="1 [made-up / merged, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="1 [made-up / bm25:2, 100 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="1 [made-up / bm25:2, 2000 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="2 [made-up, 100 tools]" classname="shop" time="0.100"></testcase>
    <testcase name="2 [made-up, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="2 [made-up / merged, 100 tools]" classname="shop" time="0.080"></testcase>
    <testcase name="2 [made-up / merged, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="2 [made-up / bm25:2, 100 tools]" classname="shop" time="0.020">
      <failure message="not found" type="not_retrieved">FAIL shop/2 · made-up / bm25:2 · 100 tools, 2 shown&#xA;  prompt  Cancel order 2.&#xA;  want    cancel(…)&#xA;  search  &#34;stop an order&#34; found refund, track&#xA;  got     refund({})&#xA;  missed  cancel, at rank 5&#xA;  fault   not_retrieved: not found&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 2 --model made-up --only bm25:2 --counts 100 --retrieve bm25:2&#xA;</failure>
    </testcase>
    <testcase name="2 [made-up / bm25:2, 2000 tools]" classname="shop" time="0.020">
      <failure message="not found" type="not_retrieved">FAIL shop/2 · made-up / bm25:2 · 2000 tools, 2 shown&#xA;  prompt  Cancel order 2.&#xA;  want    cancel(…)&#xA;  search  &#34;stop an order&#34; found refund, track&#xA;  got     refund({})&#xA;  missed  cancel, at rank 5&#xA;  fault   not_retrieved: not found&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 2 --model made-up --only bm25:2 --counts 2000 --retrieve bm25:2&#xA;</failure>
    </testcase>
    <testcase name="3 [made-up, 100 tools]" classname="shop" time="0.100">
      <failure message="not refund" type="wrong_tool">FAIL shop/3 · made-up · 100 tools&#xA;  prompt  Cancel order 3.&#xA;  want    cancel(…)&#xA;  got     refund({})&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 3 --model made-up --only base --counts 100&#xA;</failure>
    </testcase>
    <testcase name="3 [made-up, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="3 [made-up / merged, 100 tools]" classname="shop" time="0.080"></testcase>
    <testcase name="3 [made-up / merged, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="3 [made-up / bm25:2, 100 tools]" classname="shop" time="0.020">
      <failure message="not refund" type="wrong_tool">FAIL shop/3 · made-up / bm25:2 · 100 tools, 2 shown&#xA;  prompt  Cancel order 3.&#xA;  want    cancel(…)&#xA;  search  &#34;stop an order&#34; found refund, cancel&#xA;  got     refund({})&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 3 --model made-up --only bm25:2 --counts 100 --retrieve bm25:2&#xA;</failure>
    </testcase>
    <testcase name="3 [made-up / bm25:2, 2000 tools]" classname="shop" time="0.020">
      <failure message="not refund" type="wrong_tool">FAIL shop/3 · made-up / bm25:2 · 2000 tools, 2 shown&#xA;  prompt  Cancel order 3.&#xA;  want    cancel(…)&#xA;  search  &#34;stop an order&#34; found refund, cancel&#xA;  got     refund({})&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 3 --model made-up --only bm25:2 --counts 2000 --retrieve bm25:2&#xA;</failure>
    </testcase>
    <testcase name="4 [made-up, 100 tools]" classname="shop" time="0.100">
      <failure message="not refund" type="wrong_tool">FAIL shop/4 · made-up · 100 tools&#xA;  prompt  Cancel order 4.&#xA;  want    cancel(…)&#xA;  got     refund({})&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 4 --model made-up --only base --counts 100&#xA;</failure>
    </testcase>
    <testcase name="4 [made-up, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="4 [made-up / merged, 100 tools]" classname="shop" time="0.080"></testcase>
    <testcase name="4 [made-up / merged, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="4 [made-up / bm25:2, 100 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="4 [made-up / bm25:2, 2000 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="5 [made-up, 100 tools]" classname="shop" time="0.100">
      <failure message="not refund" type="wrong_tool">FAIL shop/5 · made-up · 100 tools&#xA;  prompt  Cancel order 5.&#xA;  want    cancel(…)&#xA;  got     refund({})&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 5 --model made-up --only base --counts 100&#xA;</failure>
    </testcase>
    <testcase name="5 [made-up, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="5 [made-up / merged, 100 tools]" classname="shop" time="0.080"></testcase>
    <testcase name="5 [made-up / merged, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="5 [made-up / bm25:2, 100 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="5 [made-up / bm25:2, 2000 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="6 [made-up, 100 tools]" classname="shop" time="0.100">
      <failure message="not refund" type="wrong_tool">FAIL shop/6 · made-up · 100 tools&#xA;  prompt  Cancel order 6.&#xA;  want    cancel(…)&#xA;  got     refund({})&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 6 --model made-up --only base --counts 100&#xA;</failure>
    </testcase>
    <testcase name="6 [made-up, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="6 [made-up / merged, 100 tools]" classname="shop" time="0.080"></testcase>
    <testcase name="6 [made-up / merged, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="6 [made-up / bm25:2, 100 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="6 [made-up / bm25:2, 2000 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="7 [made-up, 100 tools]" classname="shop" time="0.100">
      <failure message="not refund" type="wrong_tool">FAIL shop/7 · made-up · 100 tools&#xA;  prompt  Cancel order 7.&#xA;  want    cancel(…)&#xA;  got     refund({})&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 7 --model made-up --only base --counts 100&#xA;</failure>
    </testcase>
    <testcase name="7 [made-up, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="7 [made-up / merged, 100 tools]" classname="shop" time="0.080"></testcase>
    <testcase name="7 [made-up / merged, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="7 [made-up / bm25:2, 100 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="7 [made-up / bm25:2, 2000 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="8 [made-up, 100 tools]" classname="shop" time="0.100">
      <failure message="not refund" type="wrong_tool">FAIL shop/8 · made-up · 100 tools&#xA;  prompt  Cancel order 8.&#xA;  want    cancel(…)&#xA;  got     refund({})&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 8 --model made-up --only base --counts 100&#xA;</failure>
    </testcase>
    <testcase name="8 [made-up, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="8 [made-up / merged, 100 tools]" classname="shop" time="0.080"></testcase>
    <testcase name="8 [made-up / merged, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="8 [made-up / bm25:2, 100 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="8 [made-up / bm25:2, 2000 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="9 [made-up, 100 tools]" classname="shop" time="0.100">
      <failure message="not refund" type="wrong_tool">FAIL shop/9 · made-up · 100 tools&#xA;  prompt  Cancel order 9.&#xA;  want    cancel(…)&#xA;  got     refund({})&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 9 --model made-up --only base --counts 100&#xA;</failure>
    </testcase>
    <testcase name="9 [made-up, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="9 [made-up / merged, 100 tools]" classname="shop" time="0.080"></testcase>
    <testcase name="9 [made-up / merged, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="9 [made-up / bm25:2, 100 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="9 [made-up / bm25:2, 2000 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="10 [made-up, 100 tools]" classname="shop" time="0.100">
      <failure message="not refund" type="wrong_tool">FAIL shop/10 · made-up · 100 tools&#xA;  prompt  Cancel order 10.&#xA;  want    cancel(…)&#xA;  got     refund({})&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 10 --model made-up --only base --counts 100&#xA;</failure>
    </testcase>
    <testcase name="10 [made-up, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="10 [made-up / merged, 100 tools]" classname="shop" time="0.080"></testcase>
    <testcase name="10 [made-up / merged, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="10 [made-up / bm25:2, 100 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="10 [made-up / bm25:2, 2000 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="11 [made-up, 100 tools]" classname="shop" time="0.100">
      <failure message="not refund" type="wrong_tool">FAIL shop/11 · made-up · 100 tools&#xA;  prompt  Cancel order 11.&#xA;  want    cancel(…)&#xA;  got     refund({})&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 11 --model made-up --only base --counts 100&#xA;</failure>
    </testcase>
    <testcase name="11 [made-up, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="11 [made-up / merged, 100 tools]" classname="shop" time="0.080">
      <failure message="not refund" type="wrong_tool">FAIL shop/11 · made-up / merged · 100 tools&#xA;  prompt  Cancel order 11.&#xA;  want    order({&#34;action&#34;:&#34;cancel&#34;})&#xA;  got     refund({})&#xA;  fault   wrong_tool: not refund&#xA;  rerun   tooltrial sweep shop.yaml --case 11 --model made-up --only merged --counts 100 --variant merged=m.yaml&#xA;</failure>
    </testcase>
    <testcase name="11 [made-up / merged, 2000 tools]" classname="shop" time="0.000">
      <skipped></skipped>
    </testcase>
    <testcase name="11 [made-up / bm25:2, 100 tools]" classname="shop" time="0.020"></testcase>
    <testcase name="11 [made-up / bm25:2, 2000 tools]" classname="shop" time="0.020"></testcase>
  </testsuite>
</testsuites>
