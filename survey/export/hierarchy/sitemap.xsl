<?xml version="1.0" encoding="UTF-8"?>
<!-- Renders a filerep description as a site map: one HTML page that loads nothing else. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" encoding="UTF-8" doctype-system="about:legacy-compat"/>

  <xsl:template match="/filerep">
    <html lang="en">
      <head>
        <meta name="viewport" content="width=device-width, initial-scale=1"/>
        <title><xsl:value-of select="metadata/title"/></title>
        <style>
          :root { color-scheme: light dark; font: 16px/1.6 system-ui, sans-serif; overflow-wrap: anywhere }
          body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
          h2 { margin-bottom: .25rem; font-size: 1.25rem }
          ul { margin: 0 0 0 .3rem; padding-left: 1rem; list-style: none; border-left: 1px solid #8886 }
          summary { font-weight: 600; cursor: pointer }
          small { margin-left: .6em; color: light-dark(#595959, #aaa) }
          .referenced a { font-style: italic; color: light-dark(#595959, #aaa) }
        </style>
      </head>
      <body>
        <h1><xsl:value-of select="metadata/title"/></h1>
        <p>Files in grey italics were pointed to, but not fetched.</p>
        <xsl:apply-templates select="directoryroot/directory"/>
      </body>
    </html>
  </xsl:template>

  <xsl:template match="directory">
    <section>
      <h2><xsl:value-of select="@name"/></h2>
      <xsl:call-template name="contents"/>
      <xsl:if test="not(*)"><p>Nothing to list.</p></xsl:if>
    </section>
  </xsl:template>

  <xsl:template name="contents">
    <ul>
      <xsl:apply-templates select="document | media">
        <xsl:sort select="@source"/>
        <xsl:sort select="@name != 'index.html'"/>
      </xsl:apply-templates>
      <xsl:apply-templates select="directory"/>
    </ul>
  </xsl:template>

  <xsl:template match="directory/directory">
    <li>
      <details>
        <xsl:if test="descendant::*[@source = 'fetched']"><xsl:attribute name="open"/></xsl:if>
        <summary><xsl:value-of select="@name"/>/</summary>
        <xsl:call-template name="contents"/>
      </details>
    </li>
  </xsl:template>

  <xsl:template match="document | media">
    <li id="{@id}" class="{@source}">
      <a href="{@origuri}" rel="nofollow noreferrer">
        <xsl:value-of select="@title"/>
        <xsl:if test="@title = ''"><xsl:value-of select="@name"/></xsl:if>
      </a>
      <xsl:if test="@title != ''"><small><xsl:value-of select="@name"/></small></xsl:if>
      <xsl:if test="linkers/itemref"><small>linked from <xsl:value-of select="count(linkers/itemref)"/></small></xsl:if>
    </li>
  </xsl:template>
</xsl:stylesheet>
