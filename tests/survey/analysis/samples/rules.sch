<schema xmlns="http://purl.oclc.org/dsdl/schematron">
  <ns prefix="a" uri="urn:a"/>
  <ns prefix="fn" uri="http://www.w3.org/2005/xpath-functions"/>
</schema>
