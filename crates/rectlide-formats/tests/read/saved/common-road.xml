<commonRoad commonRoadVersion="2020a" timeStepSize="0.5">
  <dynamicObstacle id="=cart">
    <shape><rectangle><length>4</length><width>2</width></rectangle></shape>
    <initialState>
      <position><point><x>1</x><y>4000000.5</y></point></position>
      <orientation><exact>0</exact></orientation>
      <time><exact>0</exact></time>
      <velocity><exact>2</exact></velocity>
    </initialState>
    <trajectory>
      <state>
        <position><point><x>2</x><y>4000000.5</y></point></position>
        <orientation><exact>0</exact></orientation>
        <time><exact>1</exact></time>
        <velocity><exact>1.5</exact></velocity>
      </state>
    </trajectory>
  </dynamicObstacle>
</commonRoad>
