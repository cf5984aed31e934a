import { app, Menu, shell, type BrowserWindow, type MenuItemConstructorOptions as Entry } from 'electron';
import type { MenuAction } from '../worker/contract/common/app.ts';
import { getLogPath } from './log.ts';
import { notifyRenderer } from './window.ts';

const SCREENS = [
  'Overview',
  'References',
  'Classifiers',
  'Samples',
  'Results',
  'Study',
  'Report',
  'Validate',
  'Compare',
];

export function installMenu(window: BrowserWindow): void {
  const isMac = process.platform === 'darwin';
  const separator: Entry = { type: 'separator' };
  const createMenuItem = (label: string, action: MenuAction, accelerator?: string): Entry => ({
    label,
    accelerator,
    click: () => notifyRenderer(window, { type: 'menu', action }),
  });
  const about = createMenuItem('About Metamer', 'about');
  const settings = createMenuItem('Settings…', 'settings', 'CmdOrCtrl+,');
  const appMenu: Entry = {
    label: app.name,
    submenu: [
      about,
      separator,
      settings,
      separator,
      { role: 'hide' },
      { role: 'hideOthers' },
      separator,
      { role: 'quit' },
    ],
  };
  const template: Entry[] = [
    {
      label: '&File',
      submenu: [
        createMenuItem('New Project…', 'new-project', 'CmdOrCtrl+N'),
        createMenuItem('Open Project…', 'open-project', 'CmdOrCtrl+O'),
        createMenuItem('Close Project', 'close-project', 'CmdOrCtrl+W'),
        ...(isMac ? [] : [separator, settings, separator, { role: 'quit' } as const]),
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        ...SCREENS.map((name, index) =>
          createMenuItem(name, `/${name.toLowerCase()}`, `CmdOrCtrl+${index + 1}`),
        ),
        createMenuItem('Jobs', '/jobs', 'CmdOrCtrl+J'),
        separator,
        ...(['zoomIn', 'zoomOut', 'resetZoom', 'togglefullscreen', 'reload'] as const).map((role) => ({
          role,
        })),
      ],
    },
    ...(isMac ? [{ role: 'windowMenu' } as const] : []),
    {
      role: 'help',
      submenu: [
        createMenuItem('Manual', '/help', 'F1'),
        { label: 'Show the Log', click: () => shell.showItemInFolder(getLogPath()) },
        ...(isMac ? [] : [separator, about]),
      ],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [appMenu, ...template] : template));
}
