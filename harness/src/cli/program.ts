import { Command, Option } from 'commander';
import { gates } from '../policy/standard.ts';
import { version } from '../support/package.ts';
import type { Flags } from './flags.ts';
import type { LintFlags } from './lint.ts';
import {
  inputOptions,
  containerOptions,
  outputOptions,
  requestOptions,
  scenarioOptions,
  watchOptions,
} from './options.ts';

/** The commands. Each imports its code when it runs, so that `--help` and `lint` stay quick. */
export function program(exitWith: (code: number) => void): Command {
  const root = new Command('no502')
    .description('Proves that a Kubernetes workload can be redeployed and lose pods with zero 502s and no SIGKILL.')
    .version(version)
    .exitOverride()
    .showSuggestionAfterError()
    .addHelpText(
      'after',
      '\nExample:\n  no502 verify k8s/\n\nWith a no502.yaml in the working directory, verify, tune, certify and lint need no arguments.\n\nExit codes: 0 pass, 1 fail, 2 bad usage or input, 3 inconclusive, 4 the environment failed, 130 and 143 interrupted.',
    );
  // Before the input is read, so that a run which is refused leaves no earlier verdict behind.
  root.hook('preAction', async (_, action) => {
    const { out, dryRun, list } = action.opts<Flags>();
    if (out && !dryRun && !list && action.name() !== 'report') (await import('../run/folder.ts')).clearRunFolder(out);
  });
  const command = (usage: string, summary: string, example: string, parent = root): Command =>
    parent.command(usage).description(summary).addHelpText('after', `\nExample:\n  no502 ${example}`);
  const json = ['--json', 'print one JSON document on stdout'] as const;
  const jobs = ['-j, --jobs <n>', 'how many scenarios run at once'] as const;

  scenarioOptions(
    command(
      'verify [manifests...]',
      'test your application: a rolling deploy or a real upgrade, then a pod deletion',
      'verify k8s/ --path /api/items --lag 10s',
    ),
  ).action(async (inputs: string[], flags: Flags) =>
    exitWith(await (await import('./run.ts')).verifyCommand(inputs, flags)),
  );

  watchOptions(
    command(
      'watch <services...>',
      'judge your own deploy on a live cluster; the command that makes it follows --',
      'watch service/web -n shop --context staging -- helm upgrade shop chart/ --wait',
    ),
  ).action(async (args: string[], flags: Flags) =>
    exitWith(await (await import('./watch.ts')).watchCommand(args, flags)),
  );

  scenarioOptions(
    command(
      'run [scenarios...]',
      'run scenarios by file, folder or built-in name; with none, the sample',
      'run bad-release scenarios/ --jobs 4',
    )
      .option('--list', 'list the scenarios, and run none')
      .option('--filter <text>', 'only those with this in their name')
      .option(...jobs)
      .option('--shard <i/n>', 'only this share of them')
      .option('--seed <n>', 'replay a random mix'),
  ).action(async (inputs: string[], flags: Flags) =>
    exitWith(await (await import('./run.ts')).runCommand(inputs, flags)),
  );

  scenarioOptions(
    command(
      'certify [inputs...]',
      'the release gate: every fault, repeated, and a certificate',
      'certify k8s/ --to-image shop/web:2.0',
    ).option(...jobs),
  ).action(async (inputs: string[], flags: Flags) =>
    exitWith(await (await import('./certify.ts')).certifyCommand(inputs, flags)),
  );

  inputOptions(
    command(
      'lint [manifests...]',
      'check manifests against the standard, with no cluster',
      'lint k8s/ --sarif no502.sarif',
    ),
  )
    .option('--lag <duration|preset>', 'routing lag (default: what the manifests imply)')
    .addOption(
      new Option(
        '--gate <which>',
        'fail on every error (the default), or only on those that will lose requests',
      ).choices(gates),
    )
    .option(...json)
    .option('--sarif [file]', 'write SARIF to the file, or to stdout')
    .action(async (inputs: string[], flags: LintFlags) =>
      exitWith(await (await import('./lint.ts')).lintCommand(inputs, flags)),
    );

  scenarioOptions(
    command(
      'tune [manifests...]',
      'mend all that a manifest can, and prove the patch',
      'tune k8s/ --lag aws-alb --apply',
    )
      .option('--apply', 'edit the manifests in place, once the patch is proven')
      .option('--write <file>', 'write the patch to this file'),
  ).action(async (inputs: string[], flags: Flags) =>
    exitWith(await (await import('./tune.ts')).tuneCommand(inputs, flags)),
  );

  const preflight = command(
    'preflight <image> [command...]',
    "check one container's drain, with Docker alone",
    'preflight shop/web:dev --port 8080 --path /slow',
  );
  containerOptions(preflight)
    .option('--ready-path <path>', 'the readiness endpoint (default: /health/ready, /readyz or /ready, if one answers)')
    .option('--grace <duration>', 'how long it has to exit (default: 30s)');
  outputOptions(requestOptions(preflight)).action(async (image: string, args: string[], flags: Flags) =>
    exitWith(await (await import('./preflight.ts')).preflightCommand(image, args, flags)),
  );

  outputOptions(
    command(
      'report <run>',
      'judge and draw a stored run again, with no cluster',
      'report .no502/runs/tonight --against earlier-runs/',
    ).option('--against <runs>', 'an earlier run, or a folder of them: draw the trend, and fail on a regression'),
  ).action(async (run: string, flags: Flags) =>
    exitWith(await (await import('./report.ts')).reportCommand(run, flags)),
  );

  const cluster = command('cluster', 'keep a warm kind cluster that runs share', 'cluster up');
  command('up', 'start it', 'cluster up --nodes 3', cluster)
    .option('--nodes <n>', 'default: 1')
    .option(...json)
    .action(async (flags: Flags) => exitWith(await (await import('./cluster.ts')).upCommand(flags)));
  command('down', 'remove it', 'cluster down', cluster)
    .option(...json)
    .action(async (flags: Flags) => exitWith(await (await import('./cluster.ts')).downCommand(flags)));

  command('cleanup', 'remove what a killed run left', 'cleanup --context staging --namespace shop')
    .option('--context <name>', 'on this context instead of kind')
    .option('-n, --namespace <name>', 'in this namespace alone, after a run on a live workload')
    .option('--all', 'also what runs on other machines made, which cannot be told from runs still going')
    .option(...json)
    .action(async (flags: Flags) => exitWith(await (await import('./cluster.ts')).cleanupCommand(flags)));

  command('doctor', 'say what this machine lacks, and how to get it', 'doctor')
    .option(...json)
    .action(async (flags: Flags) => exitWith(await (await import('./cluster.ts')).doctorCommand(flags)));
  return root;
}
