<fcd-export>
  <timestep time="0.00"><vehicle id="=cart" x="3" y="4000000.5" angle="90" type="cart" speed="2"/></timestep>
  <timestep time="0.50"><vehicle id="=cart" x="4" y="4000000.5" angle="90" type="cart" speed="1.5"/></timestep>
</fcd-export>
