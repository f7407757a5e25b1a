<?xml version="1.0" encoding="UTF-8"?>
{% if "xslt" in has %}
<?xml-stylesheet type="text/xsl" href="/feed.xsl"?>
{% endif %}
<mods xmlns="http://www.loc.gov/mods/v3" version="3.8">
  <titleInfo><title>An atlas of the river</title></titleInfo>
  <typeOfResource>cartographic</typeOfResource>
  <location><physicalLocation>{{ site.title }}</physicalLocation></location>
</mods>
