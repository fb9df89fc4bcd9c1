export { Exec, HttpMethod, KubeConfig, PortForward, RequestContext, Watch } from '@kubernetes/client-node';
export { request } from 'undici';
