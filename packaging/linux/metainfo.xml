<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <!-- The project has no domain: the id and the home page are placeholders under a reserved name. -->
  <id>invalid.example.gimbalscope</id>
  <url type="homepage">https://gimbalscope.example.invalid/</url>
  <name>Gimbalscope</name>
  <summary>See and debug 3D rotations, transforms and cameras</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Gimbalscope is a workbench for programmers whose object faces the wrong way, or whose point lands on the
      wrong pixel. Paste what your engine printed, see it, learn why it is wrong, and copy the fix back.
    </p>
  </description>
  <launchable type="desktop-id">gimbalscope.desktop</launchable>
  <provides>
    <binary>gimbalscope</binary>
    <mediatype>application/x-gimbalscope</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="$version" date="$date"/>
  </releases>
</component>
