<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
    <format>zip</format>
  </formats>
  <componentDescriptors>
    <componentDescriptor>runtime.xml</componentDescriptor>
  </componentDescriptors>
  <fileSets>
    <fileSet>
      <directory>${project.build.directory}/share</directory>
      <outputDirectory>share</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>*.md</include>
        <include>docs/**</include>
        <include>examples/*.java</include>
        <include>samples/**</include>
      </includes>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <!-- Unpacked over an older version, it voids that one's start-up cache. -->
      <source>src/assembly/empty-key</source>
      <outputDirectory>startup</outputDirectory>
      <destName>key</destName>
    </file>
  </files>
</assembly>
