<configuration>
  <property><name>yarn.resourcemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.resourcemanager.address</name><value>127.0.0.1:@yarn</value></property>
  <property><name>yarn.resourcemanager.scheduler.address</name><value>127.0.0.1:@yarn_scheduler</value></property>
  <property><name>yarn.resourcemanager.resource-tracker.address</name><value>127.0.0.1:@yarn_tracker</value></property>
  <property><name>yarn.resourcemanager.admin.address</name><value>127.0.0.1:@yarn_admin</value></property>
  <property><name>yarn.resourcemanager.webapp.address</name><value>127.0.0.1:@yarn_web</value></property>
  <property><name>yarn.application.classpath</name><value>@home/etc/hadoop,@home/share/hadoop/lib/*</value></property>
  <property><name>yarn.log-aggregation-enable</name><value>true</value></property>
  <property><name>yarn.log-aggregation.retain-seconds</name><value>604800</value></property>
  <property><name>yarn.log.server.url</name><value>http://127.0.0.1:@history_web/jobhistory/logs</value></property>
  <property><name>yarn.log.server.web-service.url</name><value>http://127.0.0.1:@history_web/ws/v1/history</value></property>

  <!-- There may be several NodeManagers. Each takes any free ports, and is given its folders when it starts. -->
  <property><name>yarn.nodemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.nodemanager.localizer.address</name><value>127.0.0.1:0</value></property>
  <property><name>yarn.nodemanager.webapp.address</name><value>127.0.0.1:0</value></property>
  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>
  <property><name>yarn.nodemanager.aux-services.mapreduce_shuffle.class</name><value>org.apache.hadoop.mapred.ShuffleHandler</value></property>

  <!-- Smaller requests are rounded up, so memory counts containers: one for each core, and two for application masters. -->
  <property><name>yarn.scheduler.minimum-allocation-mb</name><value>@container_mb</value></property>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>@tasks_mb</value></property>
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>@node_mb</value></property>
  <property><name>yarn.nodemanager.resource.cpu-vcores</name><value>@containers</value></property>
  <!-- This check kills JVMs for address space that they never use. -->
  <property><name>yarn.nodemanager.vmem-check-enabled</name><value>false</value></property>
  <!-- By default, a disk that is 90% full leaves every job waiting for ever. -->
  <property><name>yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage</name><value>100</value></property>

  <!-- Hadoop's own intervals suit thousands of machines. These notice work at once, and a dead daemon in seconds. -->
  <property><name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>100</value></property>
  <property><name>yarn.client.application-client-protocol.poll-interval-ms</name><value>50</value></property>
  <property><name>yarn.nm.liveness-monitor.expiry-interval-ms</name><value>12000</value></property>
  <property><name>yarn.resourcemanager.connect.max-wait.ms</name><value>1500</value></property>
  <property><name>yarn.resourcemanager.connect.retry-interval.ms</name><value>500</value></property>
  <property><name>yarn.client.nodemanager-connect.max-wait-ms</name><value>1000</value></property>
  <property><name>yarn.client.nodemanager-connect.retry-interval-ms</name><value>500</value></property>
  <!-- A NodeManager outwaits a ResourceManager that is down. -->
  <property><name>yarn.nodemanager.resourcemanager.connect.max-wait.ms</name><value>-1</value></property>
</configuration>
