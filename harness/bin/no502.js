#!/usr/bin/env node
// Plain, old syntax, so that a Node that is too old gets as far as the message.
if (parseInt(process.versions.node, 10) < 24) {
  console.error('no502 needs Node 24 or later, and this is Node ' + process.versions.node + '.');
  process.exit(4);
}
process.getBuiltinModule('node:module').enableCompileCache();
void import('../../dist/cli.js');
