import type { AxisData, TrendData } from '../data.ts';
import { drawAxis } from './axis.ts';
import { drawTrend } from './trend.ts';

const dataOf = (figure: HTMLElement): unknown => JSON.parse(figure.querySelector('script')?.text ?? '');

for (const figure of document.querySelectorAll<HTMLElement>('.axis')) drawAxis(figure, dataOf(figure) as AxisData);
for (const figure of document.querySelectorAll<HTMLElement>('.trend')) drawTrend(figure, dataOf(figure) as TrendData);
