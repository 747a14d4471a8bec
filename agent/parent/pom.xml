<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rollcall</groupId>
    <artifactId>rollcall-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../..</relativePath>
  </parent>
  <artifactId>rollcall-agent-parent</artifactId>
  <packaging>pom</packaging>
  <description>What the agent's modules share. ../pom.xml makes one jar of them.</description>

  <modules>
    <module>../boot</module>
    <module>../model</module>
    <module>../core</module>
    <module>../support</module>
    <module>../kafka</module>
    <module>../store</module>
    <module>../readers</module>
    <module>../cli</module>
  </modules>

  <dependencyManagement>
    <dependencies>
      <!-- Curator would bring version 2, which the bundled binding does not fit. -->
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-api</artifactId>
        <version>1.7.36</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <!-- Writes accessors and constructors while compiling. Nothing of it is in the jar. -->
    <dependency>
      <groupId>org.projectlombok</groupId>
      <artifactId>lombok</artifactId>
      <version>${lombok.version}</version>
      <scope>provided</scope>
    </dependency>

    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=${unit.jit.level} -XX:+UseParallelGC</argLine>
          <!-- So that -Dtest works together with -am. -->
          <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          <systemPropertyVariables>
            <seeds>${seeds}</seeds>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- Tests use the helpers of the modules below theirs. -->
          <execution>
            <id>test-helpers</id>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <skipIfEmpty>true</skipIfEmpty>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Mutation tests: mvn -pl agent/core,agent/store -am -P mutation test-compile -->
    <profile>
      <id>mutation</id>
      <properties>
        <mutated>dev.rollcall.core.*,dev.rollcall.store.ledger.*</mutated>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <configuration>
              <targetClasses>${mutated}</targetClasses>
              <!-- Its mutants would make the tests write outside their own folder. -->
              <excludedMethods>placeOf</excludedMethods>
              <targetTests>dev.rollcall.*Test</targetTests>
              <failWhenNoMutations>false</failWhenNoMutations>
              <threads>2</threads>
              <jvmArgs>-XX:TieredStopAtLevel=1,-XX:+UseSerialGC,-Xmx1g</jvmArgs>
              <outputFormats>HTML,CSV</outputFormats>
            </configuration>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <executions>
              <execution>
                <phase>test-compile</phase>
                <goals>
                  <goal>mutationCoverage</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
