<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>kith</groupId>
    <artifactId>kith</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>kith-api</artifactId>
  <description>The HTTP API, independent of its transport, and the composition root.</description>

  <dependencies>
    <dependency>
      <groupId>kith</groupId>
      <artifactId>kith-shared</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
