import { hookSeconds, hookSleepSeconds } from '../manifests/hooks.ts';
import { runningContainers } from '../manifests/pods.ts';
import { isAuxiliary } from '../manifests/target/ports.ts';
import { programName, shellScript, stepsOf } from '../manifests/shell.ts';
import { inContainer } from './subjects.ts';
import type { Rule } from './types.ts';

export const shellAsPid1: Rule = {
  id: 'shell-as-pid-1',
  severity: 'warning',
  reason: 'SIGTERM goes to PID 1 alone. A shell there does not pass it on, so the server runs until SIGKILL.',
  scope: 'pod',
  *check(subject) {
    for (const container of runningContainers(subject.pod)) {
      const { name, command = [], args = [] } = container;
      const script = shellScript([...command, ...args]);
      if (script === undefined || passesSignals(script, programName([...command, ...args][0]))) continue;
      yield {
        ...inContainer(subject, container, command.length > 0 ? 'command' : 'args'),
        message: `Container "${name}" starts through a shell, which can stay as PID 1 and swallow SIGTERM.`,
        fix: 'End the script with exec before the server, as in "migrate && exec server", or run the server with no shell',
      };
    }
  },
};

function passesSignals(script: string, shell: string): boolean {
  const steps = stepsOf(script);
  // bash replaces itself with a lone command. `sh` may be a dash that does not.
  if (shell === 'bash' && steps.length === 1 && steps[0]?.operator !== '&') return true;
  return steps.some(({ words, operator }, index) => {
    const [first, ...rest] = /^(then|else|do|\{)$/.test(words[0]) ? words.slice(1) : words;
    if (first === 'trap') return rest.slice(1).some((signal) => /^((SIG)?TERM|15)$/i.test(signal));
    // In a pipeline or the background, exec replaces only a subshell.
    return first === 'exec' && rest.length > 0 && !['|', '&'].includes(operator) && steps[index - 1]?.operator !== '|';
  });
}

export const sidecarOrder: Rule = {
  id: 'sidecar-order',
  severity: 'warning',
  reason: "A pod's ordinary containers stop side by side, so a proxy can exit while the server still needs it.",
  scope: 'long-running',
  *check(subject) {
    const { containers } = subject.pod;
    const serving = [...subject.serving.keys()].filter((container) => containers.includes(container));
    const mains = serving.length > 0 ? serving : containers.slice(0, 1);
    const [main] = mains;
    if (!main) return;
    const mainSleep = Math.max(...mains.map(hookSleepSeconds));
    for (const container of containers) {
      const { name, ports = [] } = container;
      const sleep = hookSeconds(container);
      const onlyWatches = isAuxiliary(name) || (ports.length > 0 && ports.every((port) => isAuxiliary(port.name)));
      if (mains.includes(container) || onlyWatches || sleep === undefined || (sleep > 0 && sleep >= mainSleep))
        continue;
      const when = sleep === 0 ? 'at once' : `after ${sleep} s`;
      yield {
        ...inContainer(subject, container),
        message: `Container "${name}" gets SIGTERM ${when}, and may exit while "${main.name}" still needs it.`,
        fix: `Move "${name}" to initContainers with restartPolicy: Always, so that it stops last`,
      };
    }
  },
};
