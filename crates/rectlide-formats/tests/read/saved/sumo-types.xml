<routes>
  <vType id="cart" length="4" width="2"/>
</routes>
