<configuration>
  <property><name>fs.defaultFS</name><value>hdfs://127.0.0.1:@hdfs</value></property>
  <property><name>hadoop.tmp.dir</name><value>@home/tmp</value></property>
  <property><name>hadoop.http.staticuser.user</name><value>@user</value></property>
  <!-- The daemons start side by side, and wait for one another. -->
  <property><name>ipc.client.connect.retry.interval</name><value>250</value></property>
</configuration>
