# The paper's three plots, from the folders METHOD-SEED in the current one: a line for each seed.
set terminal svg size 1080,340 font "sans-serif,13" background "white"
set datafile separator comma
set multiplot layout 1,3
set xlabel "epoch"
set grid linecolor "#d0d0d0"
set border 3
set tics nomirror

methods = "dsgd dsgd-m dsignsgd dsgd-t"
titles = "DSGD DSGD-M DSignSGD DSGD-T"
colours = "#0072b2 #d55e00 #009e73 #cc79a7"
runs(m) = system("ls ".word(methods, m)."-[0-9]*/metrics.csv")
curves = 'for [m=1:4] for [s=1:words(runs(m))] word(runs(m), s) using "epoch":(scale * column(name)) \
  with lines linewidth 2 linecolor rgb word(colours, m) \
  title (s == 1 ? word(titles, m) : "")'

set title "Test accuracy (%)"
set key bottom right
name = "test_accuracy"; scale = 100
plot @curves

unset key
set title "Training loss"
name = "train_loss"; scale = 1
plot @curves

set title "Consensus error"
set logscale y
set format y "%.0e"
name = "consensus_error"
plot @curves
unset multiplot
