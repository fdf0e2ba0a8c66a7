//! Route graphs: Nav2's GeoJSON, and the routes of a scenario.

use std::collections::HashMap;
use std::io::Read;

use rectlide_vehicles::VehicleType;
use rectlide_vehicles::fit::{Edge, Node};
use rectlide_vehicles::fleet::RoutedVehicle;
use serde_json::Value;

use super::{Fleet, read_scenario};
use crate::source::invalid_json;
use crate::{Error, ReadOptions, Result, SideFiles, text};

/// Edges that one type of vehicle drives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Graph {
    /// In the file's order.
    pub edges: Vec<Edge>,
    /// The type, if the file says.
    pub kind: Option<VehicleType>,
}

/// Reads a GeoJSON route graph as one graph, or a scenario as one for each vehicle.
pub fn read_graph(
    name: &str,
    mut source: impl Read,
    files: &dyn SideFiles,
    options: &ReadOptions,
) -> Result<Vec<Graph>> {
    let bytes =
        (options.read_whole(name, &mut source)).map_err(|it| it.spelled(options.spelling))?;
    let text = text::decode(&bytes);
    let graphs = if text.trim_start().starts_with('{') {
        let edges = geo_json(
            name,
            &serde_json::from_str(&text).map_err(|it| invalid_json(name, &it))?,
        )?;
        vec![Graph { edges, kind: None }]
    } else {
        match read_scenario(name, &*bytes, files, options)?.fleet {
            Fleet::Routes(vehicles) => vehicles.iter().map(of_route).collect(),
            Fleet::Tasks(_) => Vec::new(),
        }
    };
    if graphs.iter().all(|it| it.edges.is_empty()) {
        return Err(Error::new(
            name,
            "it has no edges; expected a GeoJSON route graph, or a scenario with routes",
        ));
    }
    Ok(graphs)
}

/// Nodes are named `VEHICLE:WAYPOINT`, and an edge for the node it starts at.
fn of_route(vehicle: &RoutedVehicle) -> Graph {
    let waypoints = vehicle.route.iter().zip(1..);
    let mut nodes = Vec::from_iter(
        waypoints.map(|(it, number)| Node::new(format!("{}:{number}", vehicle.id), [it.x, it.y])),
    );
    nodes.dedup_by_key(|it| it.point);
    if let (true, [first, .., last]) = (vehicle.repeat, &nodes[..]) {
        let (first, is_closed) = (first.clone(), first.point == last.point);
        nodes.truncate(nodes.len() - usize::from(is_closed));
        nodes.push(first);
    }
    let edge = |ends: &[Node]| Edge::new(&ends[0].id, ends[0].clone(), ends[1].clone());
    Graph {
        edges: nodes.windows(2).map(edge).collect(),
        kind: Some(vehicle.kind),
    }
}

/// As in Nav2, an edge runs straight between its nodes, whatever its own geometry.
fn geo_json(name: &str, document: &Value) -> Result<Vec<Edge>> {
    let features = document["features"].as_array();
    let features =
        features.ok_or_else(|| Error::new(name, "expected a GeoJSON FeatureCollection"))?;
    let refusal =
        |index: usize, problem: &str| Error::new(name, format!("feature {}: {problem}", index + 1));
    let id = |index: usize, key: &str| match &features[index]["properties"][key] {
        Value::String(id) => Ok(id.clone()),
        // A GIS may write a whole number as 7.0.
        Value::Number(id) => Ok(id.to_string().trim_end_matches(".0").to_owned()),
        _ => Err(refusal(index, &format!("expected the property {key}"))),
    };
    let (points, lines): (Vec<usize>, Vec<usize>) =
        (0..features.len()).partition(|&it| features[it]["geometry"]["type"] == "Point");
    let mut nodes = HashMap::new();
    for index in points {
        let [x, y] = [0, 1].map(|axis| features[index]["geometry"]["coordinates"][axis].as_f64());
        let point = x
            .zip(y)
            .ok_or_else(|| refusal(index, "expected coordinates [x, y]"))?;
        if nodes
            .insert(id(index, "id")?, <[f64; 2]>::from(point))
            .is_some()
        {
            return Err(refusal(index, "another node has its id"));
        }
    }
    let edge = |index: usize| {
        let node = |key| {
            let id = id(index, key)?;
            let point = nodes
                .get(&id)
                .ok_or_else(|| refusal(index, &format!("its {key} {id} is no node")))?;
            Ok(Node::new(id, *point))
        };
        Ok(Edge::new(
            id(index, "id")?,
            node("startid")?,
            node("endid")?,
        ))
    };
    lines.into_iter().map(edge).collect()
}
