<?xml version="1.0" encoding="UTF-8"?>
<!-- One name node and one data node, on loopback. Each {port} becomes a free one. -->
<configuration>
  <property><name>dfs.replication</name><value>1</value></property>
  <property><name>dfs.namenode.name.dir</name><value>{folder}/name</value></property>
  <property><name>dfs.namenode.http-address</name><value>127.0.0.1:{port}</value></property>
  <property><name>dfs.namenode.datanode.registration.ip-hostname-check</name><value>false</value></property>
  <property><name>dfs.datanode.data.dir</name><value>{folder}/data</value></property>
  <property><name>dfs.datanode.hostname</name><value>127.0.0.1</value></property>
  <property><name>dfs.datanode.address</name><value>127.0.0.1:{port}</value></property>
  <property><name>dfs.datanode.ipc.address</name><value>127.0.0.1:{port}</value></property>
  <property><name>dfs.datanode.http.address</name><value>127.0.0.1:{port}</value></property>
</configuration>
