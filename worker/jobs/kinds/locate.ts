export { locateFiles as default } from '../../pipeline/locate.ts';
