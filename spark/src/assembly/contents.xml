<component xmlns="http://maven.apache.org/ASSEMBLY-COMPONENT/2.2.0">
  <files>
    <file>
      <source>src/dist/kiln-gpus.sh</source>
      <fileMode>0755</fileMode>
    </file>
  </files>
  <dependencySets>
    <dependencySet/>
  </dependencySets>
</component>
