<t:stylesheet xmlns:t="http://www.w3.org/1999/XSL/Transform" version="1.0" xmlns:in="urn:in"
    xmlns:out="urn:out" xmlns:f="urn:functions" xmlns:doc="urn:documentation" xmlns:idle="urn:idle">
  <t:import href="base.xsl"/>
  <doc:note><doc:p>Not written.</doc:p></doc:note>
  <t:template match="child::in:a[f:test(., 'idle:a', $idle:b)]">
    <out:a><t:element name="b" namespace="urn:made"/></out:a>
  </t:template>
</t:stylesheet>
