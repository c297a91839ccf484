<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- The machine of scheduling textbooks: three processors, between which one byte takes one second. -->
<platform version="4.1">
  <cluster id="machine" prefix="P" suffix="" radical="1-3" speed="1Gf" bw="1Bps" lat="0s"/>
</platform>
