<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="farm" prefix="node-" suffix="" radical="0-3" speed="2Gf" core="2"
             bw="125MBps" lat="50us" router_id="farm-router"/>
    <zone id="lab" routing="Floyd">
      <host id="desk" speed="1.5Gf" core="4"/>
      <host id="rack" speed="8Gf">
        <prop id="slaves" value="2"/>
      </host>
      <link id="cable" bandwidth="12.5MBps" latency="0.2ms"/>
      <route src="desk" dst="rack">
        <link_ctn id="cable"/>
      </route>
    </zone>
    <link id="fibre" bandwidth="1.25GBps" latency="2ms"/>
    <zoneRoute src="farm" dst="lab" gw_src="farm-router" gw_dst="desk">
      <link_ctn id="fibre"/>
    </zoneRoute>
    <trace id="nights" periodicity="100">
      0 1
      50 0.5
    </trace>
    <trace_connect kind="SPEED" trace="nights" element="desk"/>
  </zone>
</platform>
