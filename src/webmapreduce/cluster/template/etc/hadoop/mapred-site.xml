<configuration>
  <property><name>mapreduce.framework.name</name><value>yarn</value></property>
  <property><name>mapreduce.application.classpath</name><value>@home/etc/hadoop,@home/share/hadoop/lib/*</value></property>
  <property><name>mapreduce.jobhistory.address</name><value>127.0.0.1:@history</value></property>
  <property><name>mapreduce.jobhistory.admin.address</name><value>127.0.0.1:@history_admin</value></property>
  <property><name>mapreduce.jobhistory.webapp.address</name><value>127.0.0.1:@history_web</value></property>
  <property><name>mapreduce.shuffle.port</name><value>0</value></property>
  <property><name>mapreduce.client.submit.file.replication</name><value>1</value></property>
  <property><name>mapreduce.jvm.add-opens-as-default</name><value>true</value></property>

  <!-- A job that sets its own JVM options replaces these. -->
  <property><name>yarn.app.mapreduce.am.command-opts</name><value>-Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</value></property>
  <property><name>mapreduce.map.java.opts</name><value>-Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</value></property>
  <property><name>mapreduce.reduce.java.opts</name><value>-Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</value></property>

  <!-- On one machine, an early reducer or a speculative attempt only takes a core from a mapper. -->
  <property><name>mapreduce.job.reduce.slowstart.completedmaps</name><value>1.0</value></property>
  <property><name>mapreduce.map.speculative</name><value>false</value></property>
  <property><name>mapreduce.reduce.speculative</name><value>false</value></property>

  <property><name>yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms</name><value>100</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>200</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>200</value></property>
  <property><name>mapreduce.task.progress-report.interval</name><value>1000</value></property>
</configuration>
