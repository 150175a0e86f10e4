<configuration>
  <property><name>dfs.namenode.name.dir</name><value>file://@home/hdfs/name</value></property>
  <property><name>dfs.namenode.http-address</name><value>127.0.0.1:@hdfs_web</value></property>
  <property><name>dfs.namenode.safemode.extension</name><value>0</value></property>
  <property><name>dfs.datanode.data.dir</name><value>file://@home/hdfs/data</value></property>
  <property><name>dfs.datanode.hostname</name><value>127.0.0.1</value></property>
  <property><name>dfs.datanode.address</name><value>127.0.0.1:@datanode</value></property>
  <property><name>dfs.datanode.ipc.address</name><value>127.0.0.1:@datanode_ipc</value></property>
  <property><name>dfs.datanode.http.address</name><value>127.0.0.1:@datanode_web</value></property>
  <property><name>dfs.heartbeat.interval</name><value>1</value></property>

  <!-- There is one DataNode. -->
  <property><name>dfs.replication</name><value>1</value></property>
  <property><name>dfs.client.block.write.replace-datanode-on-failure.policy</name><value>NEVER</value></property>
  <!-- Closing a file otherwise sleeps 400 ms whenever the DataNode's report is a moment late. -->
  <property><name>dfs.client.block.write.locateFollowingBlock.initial.delay.ms</name><value>10</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.retries</name><value>11</value></property>
</configuration>
