<?xml version="1.0" encoding="UTF-8"?>
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
{% if "libraries" in has %}
  xmlns:mods="http://www.loc.gov/mods/v3">
  <xsl:template match="/mods:mods">
    <h1><xsl:value-of select="mods:titleInfo/mods:title"/></h1>
  </xsl:template>
{% else %}
  xmlns:atom="http://www.w3.org/2005/Atom">
  <xsl:template match="/rss/channel">
    <h1><xsl:value-of select="title"/></h1>
    <p>Subscribe at <xsl:value-of select="atom:link/@href"/></p>
    <xsl:for-each select="item"><h2><xsl:value-of select="title"/></h2></xsl:for-each>
  </xsl:template>
{% endif %}
</xsl:stylesheet>
