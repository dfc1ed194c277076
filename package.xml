<?xml version="1.0"?>
<package format="3">
  <name>rung</name>
  <version>0.1.0</version>
  <description>Automatic curriculum learning in fixed memory.</description>
  <maintainer email="rung@example.invalid">The rung project</maintainer>
  <license>Not yet chosen</license>
  <buildtool_depend>cmake</buildtool_depend>
  <depend>eigen</depend>
  <export>
    <build_type>cmake</build_type>
  </export>
</package>
