# Traefik's static configuration, for Compose and for `make stack`.
global:
  checkNewVersion: false
  sendAnonymousUsage: false

entryPoints:
  games:
    # If another load balancer is in front, list it under forwardedHeaders.trustedIPs. Otherwise
    # Traefik overwrites X-Forwarded-For, so a client cannot spoof the address that is rate limited.
    address: ":8080"
    http2:
      # Each watch is a stream, and calls beyond the default of 250 per connection would block.
      maxConcurrentStreams: 10000
    transport:
      respondingTimeouts:
        # This covers the whole request, so the default would close every Multiplex after 60 s.
        readTimeout: 0
        writeTimeout: 0
      lifeCycle:
        # Waiting longer does not help: watches stay open, and clients resume them anyway.
        graceTimeOut: 2s

providers:
  file:
    filename: routes.yml
    watch: false

log:
  level: WARN
  format: json
