# Serves gRPC and gRPC-Web on one port. Traefik fills in this template from two comma-separated
# variables: REPLICAS (HOST:PORT) and WEB_ORIGINS (the origins that CORS allows, or *).
http:
  routers:
    games:
      rule: PathPrefix(`/`)
      middlewares: [grpc-web, te-trailers]
      service: replicas

  middlewares:
    grpc-web:
      grpcWeb:
        allowOrigins: {{ env "WEB_ORIGINS" | nospace | splitList "," | toJson }}
    # grpcio refuses a call without this header, which a browser cannot send.
    te-trailers:
      headers:
        customRequestHeaders:
          TE: trailers

  services:
    replicas:
      loadBalancer:
        serversTransport: replicas
        servers:
          {{- range env "REPLICAS" | nospace | splitList "," }}
          - url: h2c://{{ . }}
          {{- end }}
        # Readiness: a replica that is stopping, or has lost its store, gets no new calls.
        healthCheck:
          mode: grpc
          interval: 1s
          timeout: 5s

  serversTransports:
    replicas:
      forwardingTimeouts:
        # Much shorter than a client's deadline, so that its retry can reach another replica.
        dialTimeout: 3s
        # Pings detect a replica whose host went down without closing the connection.
        readIdleTimeout: 30s
        pingTimeout: 15s
