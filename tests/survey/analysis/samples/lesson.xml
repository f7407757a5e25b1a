<lom xmlns="http://ltsc.ieee.org/xsd/LOM">
  <general><title><string language="en">Tides</string><string language="fr">Marées</string></title></general>
</lom>
