<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gimbalscope">
    <comment>Gimbalscope document</comment>
    <sub-class-of type="application/json"/>
    <icon name="gimbalscope"/>
    <glob pattern="*.gimbal"/>
  </mime-type>
</mime-info>
