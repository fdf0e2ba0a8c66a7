<fcd-export><timestep time="0"><vehicle id="a" x="0" y="0" angle="90" type="t" speed="5"/><person id="p" x="3" y="1" angle="0"/></timestep>
<timestep time="00:00:01"><vehicle id="a" x="5e0" y="0" angle="70" type="t@a"/><person id="p" x="3" y="0" angle="9"/></timestep></fcd-export>
====
<routes><vType id="t" vClass="bus" length="4"/></routes>
