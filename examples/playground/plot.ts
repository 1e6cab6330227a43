import UPlot from "uplot";

export interface Line {
  /** The name of a colour in `page.css`. */
  colour: string;
  dashed?: boolean;
}

export interface Axes {
  x(value: number): string;
  y(value: number): string;
  /** The y axis reaches from 0 at least to here. */
  leastTop: number;
  /** The distances that ticks on the x axis may have. */
  xSteps?: number[];
}

export type Points = [x: number[], y: number[]];

const HEIGHT = 190;

/** A line plot that follows the width of its `element`. */
export function linePlot(lines: Line[], axes: Axes) {
  const style = getComputedStyle(document.documentElement);
  const colour = (name: string) => style.getPropertyValue(`--${name}`);
  const axis = (format: (value: number) => string): UPlot.Axis => ({
    stroke: colour("muted"),
    font: `12px ${style.fontFamily}`,
    grid: { stroke: colour("line"), width: 1 },
    ticks: { show: false },
    values: (_plot, ticks) => ticks.map(format),
  });
  const element = Object.assign(document.createElement("div"), { className: "plot" });
  const series = lines.map((line) => ({
    stroke: colour(line.colour),
    width: 2,
    dash: line.dashed ? [6, 6] : [],
    spanGaps: true,
    points: { show: false },
  }));
  const plot = new UPlot(
    {
      width: 300,
      height: HEIGHT,
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: (_plot, least, most) => (most > least ? [least, most] : [0, 2]) },
        y: { range: (_plot, _least, most) => [0, Math.max(1.05 * most, axes.leastTop)] },
      },
      axes: [
        { ...axis(axes.x), size: 28, space: 70, ...(axes.xSteps && { incrs: axes.xSteps }) },
        { ...axis(axes.y), size: 52 },
      ],
      series: [{}, ...series],
    },
    [[], ...lines.map(() => [])],
    element,
  );
  new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT })).observe(element);
  return { element, show: (points: Points[]) => plot.setData(UPlot.join(points)) };
}
