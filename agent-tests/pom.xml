<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rollcall</groupId>
    <artifactId>rollcall-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>rollcall-agent-tests</artifactId>
  <name>Rollcall scenarios</name>

  <properties>
    <scenarios.parallel>3</scenarios.parallel>
    <scenarios.excluded>slow,platform,compatibility</scenarios.excluded>
    <docker.brokers>false</docker.brokers>
    <docker.sources>**/DockerBroker.java</docker.sources>
  </properties>

  <dependencies>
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
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <version>${kafka.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.curator</groupId>
      <artifactId>curator-framework</artifactId>
      <version>5.9.0</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>ch.qos.logback</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>1.7.36</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>1.7.36</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-tree</artifactId>
      <version>${asm.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>2.2.224</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <testExcludes>
            <testExclude>${docker.sources}</testExclude>
          </testExcludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>-Xmx2g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <excludedGroups>${scenarios.excluded}</excludedGroups>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <systemPropertyVariables>
            <!-- The harness resolves each stack with the Maven and the settings of this build. -->
            <maven.home>${maven.home}</maven.home>
            <maven.repo.local>${settings.localRepository}</maven.repo.local>
            <maven.settings>${session.request.userSettingsFile.path}</maven.settings>
            <docker.brokers>${docker.brokers}</docker.brokers>
          </systemPropertyVariables>
          <properties>
            <configurationParameters>
              junit.jupiter.execution.parallel.enabled = true
              junit.jupiter.execution.parallel.mode.default = concurrent
              junit.jupiter.execution.parallel.config.strategy = fixed
              junit.jupiter.execution.parallel.config.fixed.parallelism = ${scenarios.parallel}
              junit.jupiter.execution.parallel.config.fixed.max-pool-size = ${scenarios.parallel}
            </configurationParameters>
          </properties>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Runs, in place of the other scenarios, the further stacks that do not fit into CI. -->
    <profile>
      <id>slow</id>
      <properties>
        <groups>slow</groups>
        <scenarios.excluded>none</scenarios.excluded>
      </properties>
    </profile>
    <!-- Adds the slow scenarios on YARN and PySpark. -->
    <profile>
      <id>platforms</id>
      <properties>
        <scenarios.excluded>slow,compatibility</scenarios.excluded>
      </properties>
    </profile>
    <!-- Runs, in place of the other scenarios, every client release and Kafka's and Spark's tests. -->
    <profile>
      <id>compatibility</id>
      <properties>
        <groups>compatibility</groups>
        <scenarios.excluded>none</scenarios.excluded>
      </properties>
    </profile>
    <profile>
      <id>docker</id>
      <properties>
        <docker.brokers>true</docker.brokers>
        <docker.sources>none</docker.sources>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.testcontainers</groupId>
          <artifactId>testcontainers-kafka</artifactId>
          <version>2.0.5</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
