// Named one by one, so that the build leaves out what no502 does not use.
export { Exec, HttpMethod, KubeConfig, PortForward, RequestContext, Watch } from '@kubernetes/client-node';
export { request } from 'undici';
