apiVersion: 1
providers:
  - name: wordle
    options:
      path: /etc/dashboards
