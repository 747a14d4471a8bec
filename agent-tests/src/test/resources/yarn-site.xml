<?xml version="1.0" encoding="UTF-8"?>
<!-- One resource manager and one node, on loopback. Each {port} becomes a free one. -->
<configuration>
  <property><name>yarn.resourcemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.resourcemanager.address</name><value>127.0.0.1:{port}</value></property>
  <property><name>yarn.resourcemanager.admin.address</name><value>127.0.0.1:{port}</value></property>
  <property><name>yarn.resourcemanager.scheduler.address</name><value>127.0.0.1:{port}</value></property>
  <property><name>yarn.resourcemanager.resource-tracker.address</name><value>127.0.0.1:{port}</value></property>
  <property><name>yarn.resourcemanager.webapp.address</name><value>127.0.0.1:{port}</value></property>
  <property><name>yarn.resourcemanager.scheduler.class</name><value>org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler</value></property>
  <property><name>yarn.scheduler.minimum-allocation-mb</name><value>128</value></property>
  <property><name>yarn.nodemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.nodemanager.address</name><value>127.0.0.1:{port}</value></property>
  <property><name>yarn.nodemanager.localizer.address</name><value>127.0.0.1:{port}</value></property>
  <property><name>yarn.nodemanager.webapp.address</name><value>127.0.0.1:{port}</value></property>
  <property><name>yarn.nodemanager.local-dirs</name><value>{folder}/local</value></property>
  <property><name>yarn.nodemanager.log-dirs</name><value>{folder}/logs</value></property>
  <property><name>yarn.nodemanager.remote-app-log-dir</name><value>{folder}/collected</value></property>
  <property><name>yarn.nodemanager.env-whitelist</name><value>JAVA_HOME,PATH,SPARK_LOCAL_IP,SPARK_LOCAL_HOSTNAME</value></property>
  <property><name>yarn.nodemanager.pmem-check-enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.vmem-check-enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.disk-health-checker.enable</name><value>false</value></property>
</configuration>
