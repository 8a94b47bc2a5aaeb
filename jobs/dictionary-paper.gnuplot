# gnuplot -c this RUNS TITLES COLUMN: a column of some runs' metrics.csv against iterations, bytes and time.
set terminal svg size 1080,340 font "sans-serif,13" background "white" noenhanced
set datafile separator comma
set multiplot layout 1,3
set grid linecolor "#d0d0d0"
set border 3
set tics nomirror
set logscale x
set format x "%g"
if (ARG3 eq "recovery_error") {
  set logscale y
  set yrange [1e-4:1]
  set format y "%g"
}

colours = "#0072b2 #d55e00 #009e73 #cc79a7 #333333"
curves = 'for [r=1:words(ARG1)] word(ARG1, r)."/metrics.csv" using (scale * column(name)):(column(ARG3)) \
  with lines linewidth 2 linecolor rgb word(colours, r) title word(ARG2, r)'

set ylabel ARG3
set key top right font ",10" samplen 1
set xlabel "iterations"
name = "iteration"; scale = 1
plot @curves

unset key
unset ylabel
set xlabel "MB sent by an agent"
name = "bytes_sent"; scale = 1e-6
plot @curves

set xlabel "seconds"
name = "seconds"; scale = 1
plot @curves
unset multiplot
