<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of bin/run-trino. Not a module of the build. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.sash</groupId>
  <artifactId>trino</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>io.trino</groupId>
      <artifactId>trino-main</artifactId>
      <version>435</version>
    </dependency>
  </dependencies>
</project>
