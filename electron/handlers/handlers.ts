import type { CommandResponse, CommandName, CommandParams } from '../../worker/contract/common/app.ts';

export type Handlers = {
  [Name in CommandName]: (
    params: CommandParams<Name>,
  ) => CommandResponse<Name> | Promise<CommandResponse<Name>>;
};
