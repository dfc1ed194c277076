# Joins the portable build's rows, in the first file, to the native build's, in the second.
BEGIN {
  FS = "\t"
  row = "%-48s %10s %10s  %s\n"
  printf row, "Work", "Native", "Portable", ""
  printf "[" > json
}
NR == FNR { portable[$1] = $2; next }
{
  other = $1 in portable ? portable[$1] : ""
  printf row, $1, $2, other, $3
  printf "%s\n  {\"work\": \"%s\", \"native\": %s, \"portable\": %s, \"unit\": \"%s\"}", \
    (FNR > 1 ? "," : ""), $1, $2, (other == "" ? "null" : other), $3 > json
}
END { print "\n]" > json }
