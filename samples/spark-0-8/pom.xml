<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rollcall</groupId>
    <artifactId>rollcall-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>sample-spark-0-8</artifactId>
  <name>Samples: Spark jobs on the 0-8 connector</name>
  <packaging>pom</packaging>

  <!-- One source folder, built once per Scala version. -->
  <modules>
    <module>scala-2.10</module>
    <module>scala-2.11</module>
  </modules>

  <build>
    <finalName>spark-0-8</finalName>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>net.alchim31.maven</groupId>
          <artifactId>scala-maven-plugin</artifactId>
          <version>4.9.2</version>
          <configuration>
            <sourceDir>${project.basedir}/../src/main/scala</sourceDir>
            <!-- The incremental compiler does not run these Scala versions on a current JDK. -->
            <recompileMode>all</recompileMode>
            <checkMultipleScalaVersions>false</checkMultipleScalaVersions>
            <args>
              <arg>-nobootcp</arg>
            </args>
            <jvmArgs>
              <jvmArg>-XX:TieredStopAtLevel=1</jvmArg>
            </jvmArgs>
          </configuration>
          <executions>
            <execution>
              <goals>
                <goal>compile</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
