import { writeFiles } from '../support/cli.js';

/** A relay for commands that must send nothing: it records whatever reaches it. */
export const SILENT = () => ({ status: 500 });

export const setConfig = (user, config) => writeFiles(user.home, { '.cli-switch/config.yaml': JSON.stringify(config) });

export const dataOf = async (user, args, options) => (await user.cli([...args, '--json'], options)).data;
