interface ProtocolTraits {
  /** It runs on HTTP/2, where requests share a connection and a server says GOAWAY before it closes. */
  multiplexed: boolean;
  /** A probe opens a connection that stays, and ends with a goodbye. */
  stream: boolean;
}

export const protocols = {
  http: { multiplexed: false, stream: false },
  http2: { multiplexed: true, stream: false },
  grpc: { multiplexed: true, stream: false },
  websocket: { multiplexed: false, stream: true },
  sse: { multiplexed: false, stream: true },
} as const satisfies Record<string, ProtocolTraits>;

export type Protocol = keyof typeof protocols;

export const isStream = ({ protocol }: { protocol: Protocol }): boolean => protocols[protocol].stream;

export const isHttp2 = ({ protocol }: { protocol: Protocol }): boolean => protocols[protocol].multiplexed;

export const grpcHealthCheck = '/grpc.health.v1.Health/Check';
