<?xml version="1.0" encoding="UTF-8"?>
<!-- What the command needs to run. -->
<component xmlns="http://maven.apache.org/ASSEMBLY-COMPONENT/2.2.0">
  <fileSets>
    <fileSet>
      <directory>src/dist/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>src/dist/libexec</directory>
      <outputDirectory>libexec</outputDirectory>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>src/windows/kiln.cmd</source>
      <outputDirectory>bin</outputDirectory>
      <lineEnding>crlf</lineEnding>
    </file>
    <file>
      <source>../scripts/jdk.sh</source>
      <outputDirectory>libexec</outputDirectory>
    </file>
    <file>
      <source>${project.build.directory}/${project.build.finalName}.jar</source>
      <outputDirectory>lib</outputDirectory>
      <destName>kiln-cli.jar</destName>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
    </dependencySet>
  </dependencySets>
</component>
