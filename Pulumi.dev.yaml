# The emulator's stamp. Run it with `make demo`, or under `bin/stamp-emulator exec`.
config:
  pulumi:disable-default-providers: ["*"]
  openshift-azurestack:stamp:
    region: east
    armEndpoint: https://management.east.stamp.test
  openshift-azurestack:cluster:
    name: demo
    baseDomain: example.test
    pullSecret:
      secure: v1:mrtPdG0OA+Gd5xIa:U/suNHZXrTAUQb59IydgZZJPkJ/R8zLfLxp+ia024cIBPrB7WFRQyMxxC25xAnoLx6lu85JJlnrAjvJVO8nst6CvVJ0Ah8SmZ8JbmgGBMIQKArwtvsaEFJKJygydZRv33sT0GJSXTw==
  openshift-azurestack:workers:
    - name: worker
      replicas: 3
encryptionsalt: v1:XaP8sQ8ElME=:v1:eNlTsh9SWHj/Bk8C:X+dqwt3z5qED2EXDHHOa480mpvbqtQ==
