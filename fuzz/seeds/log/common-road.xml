<commonRoad timeStepSize="0.5"><staticObstacle id="1"><shape><circle><radius>1</radius></circle><polygon><point><x>0</x><y>0</y></point><point><x>2e0</x><y>1</y></point></polygon></shape></staticObstacle>
<dynamicObstacle id="2"><shape><rectangle><length>4</length><width>2</width></rectangle></shape>
<initialState><position><point><x>-4</x><y>0</y></point></position><orientation><exact>0</exact></orientation><time><exact>0</exact></time><velocity><exact>6</exact></velocity></initialState>
<trajectory><state><position><point><x>-1</x><y>0</y></point></position><orientation><intervalStart>0</intervalStart><intervalEnd>1</intervalEnd></orientation><time><exact>1</exact></time></state></trajectory>
<occupancySet><occupancy><shape><circle><radius>2</radius></circle></shape><time><exact>2</exact></time></occupancy></occupancySet></dynamicObstacle></commonRoad>
